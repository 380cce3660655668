// Status items, the Dock and banners as others have reported them. README.md in this folder names the sources in brackets.
import { pathToFileURL } from "node:url";
import { application, element, group, menu, menuItem, shows, staticText } from "../elements.ts";

export const controlCenter = () =>
  application("Control Center", "com.apple.controlcenter", 5_000_010, [], { agent: true });

/**
 * An app with no window and two status items, whose windows belong to Control Center. [feedback-assistant] The one
 * with a menu has no label. The other opens a panel, and only for a real click. [sl]
 */
export function statusApp() {
  const item = (x, windowId, more) =>
    element("AXMenuBarItem", [x, 0, 30, 24], {
      ...{
        AXSubrole: "AXMenuExtra",
        AXEnabled: true,
        actions: ["AXPress"],
        layer: 25,
        windowId,
        windowOwner: controlCenter().pid,
      },
      ...more,
    });
  const items = [
    item(1100, 801, {
      id: "sync-item",
      children: [menu([1100, 24], [menuItem("Pause Syncing", { id: "pause" })])],
    }),
    item(1200, 802, { id: "panel-item", AXDescription: "Usage", needsClick: true, on: shows("usage-panel") }),
  ];
  const panel = element("AXWindow", [1100, 30, 300, 200], {
    ...{
      id: "usage-panel",
      AXSubrole: "AXSystemDialog",
      absent: true,
      windowId: 803,
      layer: 101,
      AXMain: true,
    },
    children: [staticText("3 GB used", [1110, 40, 200, 20])],
  });
  const bar = element("AXMenuBar", undefined, { extras: true, children: items });
  return application("Syncer", "org.example.syncer", 5_000_011, [bar, panel]);
}

/** `icons` are the paths of apps by their names. A badge is an icon's status label. */
export function dock(icons) {
  const icon = (AXTitle, AXSubrole, index, more) =>
    element("AXDockItem", [400 + 60 * index, 835, 60, 60], {
      id: `icon ${AXTitle}`,
      AXTitle,
      AXSubrole,
      actions: ["AXPress", "AXShowMenu"],
      ...more,
    });
  const apps = Object.entries(icons).map(([name, path], index) =>
    icon(name, "AXApplicationDockItem", index, { AXURL: `${pathToFileURL(path).href}/`, AXStatusLabel: "3" }),
  );
  const others = [
    icon("Applications", "AXFolderDockItem", apps.length, { AXURL: "file:///Applications/" }),
    icon("Tax return", "AXMinimizedWindowDockItem", apps.length + 1),
  ];
  const list = element("AXList", [395, 830, 650, 70], {
    windowId: 811,
    layer: 20,
    children: [...apps, ...others],
  });
  return application("Dock", "com.apple.dock", 5_000_012, [list], { agent: true });
}

/** Banners lie in one window as large as the screen. [PingPlace] They close by an action of their own. [tinycast] */
export function notificationCenter(banners) {
  const children = banners.map(([app, title, body], index) => {
    const frame = [1080, 40 + 80 * index, 344, 70];
    const texts = Object.entries({ title, body }).map(([AXIdentifier, text]) =>
      staticText(text, frame, { AXIdentifier }),
    );
    return group(frame, texts, {
      ...{
        id: `banner ${app}`,
        AXSubrole: "AXNotificationCenterBanner",
        AXDescription: `${app}, ${title}, ${body}`,
      },
      actions: ["AXPress", "Name:Close\nTarget:0x0\nSelector:(null)"],
    });
  });
  const screen = [0, 0, 1440, 900];
  const widget = staticText("Dentist at 3", [1080, 600, 300, 20]);
  const window = element("AXWindow", screen, {
    ...{
      AXSubrole: "AXSystemDialog",
      AXTitle: "Notification Center",
      windowId: 821,
      layer: 21,
      clickThrough: true,
      neverMain: true,
    },
    children: [group(screen, [element("AXScrollArea", screen, { children: [...children, widget] })])],
  });
  return application("Notification Center", "com.apple.notificationcenterui", 5_000_013, [window], {
    agent: true,
  });
}
