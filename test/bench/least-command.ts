// The least that a citty command can do to list the apps: one request, with no checks and no errors.
import { runCommand } from "citty";

const listApps = () =>
  Bun.connect({
    unix: String(process.env.DESKTOP_SOCKET),
    socket: {
      data(socket, line) {
        const { hello, reply } = JSON.parse(line.toString());
        if (hello) return void socket.write('{"id":1,"request":{"op":"apps"}}\n');
        console.log(JSON.stringify(reply));
        process.exit(0);
      },
    },
  });

await runCommand({ args: { json: { type: "boolean" } }, run: listApps }, { rawArgs: process.argv.slice(2) });
