export type Environment = Record<string, string | undefined>;

/** The variables that say which desktop a program appears on, and whose settings it uses. */
const DESKTOP_VARIABLE =
  /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|AT_SPI_BUS_ADDRESS|HOME|XDG_(?!ACTIVATION_TOKEN)\w+|DESKTOP_(HOME|SOCKET|SESSION|ONCE_JOURNAL)|GDK_BACKEND|QT_QPA_PLATFORM|GSETTINGS_BACKEND|GIO_USE_VFS|GTK_USE_PORTAL|GSK_RENDERER|SAL_USE_VCLPLUGIN)$/;
const USER_VARIABLE = /^(PATH|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+)$/;

function filtered(environment: Environment, keep: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => keep(name)));
}

/** A host outlives the command that starts it and serves others, so it gets none of that command's secrets. */
export function hostEnvironment(): Environment {
  return filtered(process.env, (name) => DESKTOP_VARIABLE.test(name) || USER_VARIABLE.test(name));
}

/** Adds the caller's environment to a request that starts an app, unless it names one itself. Arguments may name files in `PWD`. */
export function withEnvironment<R extends { op: string; env?: string[]; args?: string[] }>(
  request: R,
  environment: Environment = process.env,
): R {
  if ((request.op !== "launch" && request.op !== "open") || request.env) return request;
  const env = Object.entries({ ...environment, ...(request.args && { PWD: process.cwd() }) }).flatMap(
    ([name, value]) => (name && value !== undefined ? [`${name}=${value}`] : []),
  );
  return { ...request, env };
}

/** `:0`, `:0.0` and `unix:0` are one display. */
export function displayOf({ DISPLAY }: Environment): string | undefined {
  return DISPLAY?.replace(/^(unix)?:/, "").replace(/\.\d+$/, "");
}

/**
 * In the host: the environment for an app, from a request's `env`. A caller from outside this desktop,
 * such as cron or a script that names a sandbox's socket, must not lead the app to another display or home.
 */
export function appEnvironment(env: string[] = []): Environment {
  const own = hostEnvironment();
  const callers: Environment = Object.fromEntries(env.map((variable) => variable.split(/=(.*)/s, 2)));
  const isOnThisDesktop =
    displayOf(callers) === displayOf(own) && callers.XDG_RUNTIME_DIR === own.XDG_RUNTIME_DIR;
  if (isOnThisDesktop) return { ...own, ...callers };
  const confined = { ...own, ...filtered(callers, (name) => !DESKTOP_VARIABLE.test(name)) };
  // Java takes the home folder from the user database, not from HOME.
  const javaHome = own.HOME ? `-Duser.home=${JSON.stringify(own.HOME)}` : "";
  return { ...confined, JAVA_TOOL_OPTIONS: `${confined.JAVA_TOOL_OPTIONS ?? ""} ${javaHome}`.trim() };
}
