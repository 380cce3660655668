/** The two modules of dbus-native that it exports without types. */

declare module "dbus-native/lib/message.js" {
  export function marshall(message: import("dbus-native").Message): Buffer;
}

declare module "dbus-native/lib/dbus-buffer.js" {
  export default class DBusBuffer {
    constructor(bytes: Buffer, start: number, options: undefined, endianness: number | undefined);
    read(signature: string): unknown[];
  }
}
