import type { Program, SubCommands } from "../framework/command.ts";

/** Every command, in the groups and order of the help. Only the one that runs is loaded. */
const groups: Record<string, SubCommands> = {
  Look: {
    apps: async () => (await import("./inventory.ts")).apps,
    windows: async () => (await import("./inventory.ts")).windows,
    observe: async () => (await import("./observe.ts")).observe,
    find: async () => (await import("./search.ts")).find,
    wait: async () => (await import("./search.ts")).wait,
    watch: async () => (await import("./watch.ts")).watch,
    read: async () => (await import("./search.ts")).read,
    screenshot: async () => (await import("./observe.ts")).screenshot,
    menus: async () => (await import("./menus.ts")).menus,
    inspect: async () => (await import("./inspect.ts")).inspect,
  },
  Act: {
    click: async () => (await import("./pointer.ts")).click,
    type: async () => (await import("./keyboard.ts")).type,
    insert: async () => (await import("./keyboard.ts")).insert,
    select: async () => (await import("./keyboard.ts")).select,
    set: async () => (await import("./controls.ts")).set,
    fill: async () => (await import("./fill.ts")).fill,
    perform: async () => (await import("./controls.ts")).perform,
    key: async () => (await import("./keyboard.ts")).key,
    scroll: async () => (await import("./pointer.ts")).scroll,
    hover: async () => (await import("./pointer.ts")).hover,
    drag: async () => (await import("./pointer.ts")).drag,
    menu: async () => (await import("./menus.ts")).menu,
    choose: async () => (await import("./controls.ts")).choose,
  },
  "Apps, windows and the clipboard": {
    launch: async () => (await import("./lifecycle.ts")).launch,
    open: async () => (await import("./lifecycle.ts")).open,
    activate: async () => (await import("./lifecycle.ts")).activate,
    quit: async () => (await import("./lifecycle.ts")).quit,
    window: async () => (await import("./lifecycle.ts")).window,
    clipboard: async () => (await import("./clipboard.ts")).clipboard,
  },
  "Permissions and the journal": {
    allow: async () => (await import("./allow.ts")).allow,
    revoke: async () => (await import("./allow.ts")).revoke,
    policy: async () => (await import("./allow.ts")).policy,
    log: async () => (await import("./log.ts")).log,
  },
  "Set up and run": {
    setup: async () => (await import("./setup/commands.ts")).setup,
    doctor: async () => (await import("./setup/commands.ts")).doctor,
    demo: async () => (await import("./setup/commands.ts")).demo,
    host: async () => (await import("./host.ts")).host,
    sandbox: async () => (await import("./sandbox/command.ts")).sandbox,
    record: async () => (await import("./record/command.ts")).record,
    trace: async () => (await import("./trace/command.ts")).trace,
  },
  "Other programs": {
    mcp: async () => (await import("./servers.ts")).mcp,
    rpc: async () => (await import("./servers.ts")).rpc,
    relay: async () => (await import("./servers.ts")).relay,
    completions: async () => (await import("./about.ts")).completions,
  },
  About: {
    help: async () => (await import("./about.ts")).help,
    version: async () => (await import("./about.ts")).version,
  },
};

export const desktop: Program = {
  meta: { name: "desktop", description: "Drive desktop apps from a shell, a script or an agent" },
  subCommands: Object.assign({}, ...Object.values(groups)),
  groups,
  // biome-ignore format: a table
  synonyms: new Map([
    ["list", "apps"], ["ls", "apps"], ["snapshot", "observe"], ["describe", "observe"],
    ["press", "key"], ["focus", "window focus"], ["close", "window close"],
    ["maximize", "window maximize"], ["hide", "window hide"], ["move", "window move"],
    ["resize", "window resize"], ["status", "host status"],
  ]),
  manual: async () => (await import("./manual/platforms.ts")).manualFor(),
};
