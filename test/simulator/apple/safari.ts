// Safari as others have reported it. README.md in this folder names the sources in brackets.
import { inPage } from "../apps.ts";
import {
  application,
  appWindow,
  button,
  element,
  group,
  menuBar,
  staticText,
  textField,
} from "../elements.ts";

const VIEWPORT = [100, 140, 900, 560];

/** A link has its name in its title, and a child that repeats it. [bao] */
const link = (title, AXURL, frame, more = {}) =>
  element("AXLink", frame, {
    ...{ AXTitle: title, AXURL, AXEnabled: true, AXFocused: false, actions: ["AXPress"] },
    children: [staticText(title, frame)],
    ...more,
  });

/** A heading's value is its level. [bao] */
const heading = (title, frame) =>
  element("AXHeading", frame, { AXTitle: title, AXValue: 1, children: [staticText(title, frame)] });

/** Its title is in its description, and its frame is that of the whole page. [bao] */
const webArea = (id, title, AXURL, children, more = {}) =>
  inPage(
    element("AXWebArea", VIEWPORT.with(3, 1400), {
      ...{ id, AXDescription: title, AXURL, AXLoaded: true, AXLoadingProgress: 1, AXFocused: false },
      children,
      ...more,
    }),
  );

const examplePage = () =>
  webArea("example-page", "Example Domain", "https://example.com/", [
    heading("Example Domain", [120, 160, 400, 30]),
    staticText("This domain is for use in examples.", [120, 200, 400, 20]),
    link("Learn more", "https://example.com/more", [120, 240, 90, 20], { id: "learn-more" }),
  ]);

/** The form of test/macos/jobs. A page's text area ignores a value that is written to it. [sl] */
const formPage = (url) =>
  webArea(
    "form-page",
    "Order",
    url,
    [
      heading("Order", [120, 160, 400, 30]),
      textField("", [120, 200, 240, 24], { id: "name", AXTitle: "Name", actions: ["AXPress"] }),
      textField("", [120, 240, 240, 80], {
        id: "notes",
        AXRole: "AXTextArea",
        AXTitle: "Notes",
        actions: [],
      }),
      button("Gift wrap", [120, 340, 20, 20], { id: "gift", AXRole: "AXCheckBox", AXValue: 0 }),
      button("Send", [120, 1300, 80, 24], { id: "send" }),
    ],
    { lateReads: 2 },
  );

/** A page learns only of text that is typed, and the address field too. [bcu, sl] */
function browse() {
  let [address, form] = ["", {}];
  return (mac, { id, what, value }) => {
    if (id === "address" && what === "edit") address = value;
    if (id === "address" && what === "enter" && address) {
      mac.change("viewport", { children: [formPage(address)] });
      mac.change("safari-window", { AXTitle: "Order" });
    }
    if (what === "edit" && id !== "address") form[id] = value;
    if (id === "gift" && what === "AXValue") form = { ...form, gift: value ? "on" : "" };
    if (id === "send" && what === "AXPress") {
      const thanks = [heading("Thank you", [120, 160, 400, 30])];
      const show = () =>
        mac.change("viewport", {
          children: [webArea("thanks-page", "Thank you", address, thanks)],
          scrolled: 0,
        });
      void fetch(address, { method: "POST", body: new URLSearchParams(form) }).then(show);
    }
  };
}

function toolbar() {
  const tool = (AXIdentifier, AXDescription, x, more = {}) =>
    button("", [x, 100, 28, 28], { id: AXIdentifier, AXIdentifier, AXDescription, ...more });
  const address = textField("example.com", [300, 100, 400, 28], {
    id: "address",
    AXIdentifier: "WEB_BROWSER_ADDRESS_AND_SEARCH_FIELD",
    AXDescription: "smart search field",
  });
  return element("AXToolbar", [100, 88, 900, 52], {
    children: [
      tool("SidebarButton", "Show sidebar", 180),
      tool("BackButton", "Go back", 220, { AXEnabled: false }),
      tool("ForwardButton", "Go forward", 250, { AXEnabled: false }),
      address,
      tool("ReloadButton", "Reload this page", 710),
      tool("ShareButton", "Share", 900),
      // It lists no press. [bao]
      tool("NewTabButton", "New Tab", 940, { actions: ["AXShowMenu"] }),
    ],
  });
}

/** Nothing in it has the focus while it is in the background. [bao] The Start Page has no web area. */
export function safari({ startPage = false } = {}) {
  const favourites = [staticText("Favourites", [120, 160, 200, 30]), button("Apple", [120, 200, 80, 80])];
  const viewport = element("AXScrollArea", VIEWPORT, {
    id: "viewport",
    children: startPage ? favourites : [examplePage()],
  });
  const browserView = group(VIEWPORT, [group(VIEWPORT, [viewport])], {
    AXIdentifier: "BrowserView?IsPageLoaded=true&WebViewProcessID=812",
  });
  const tabs = element("AXTabGroup", VIEWPORT, { children: [browserView] });
  // The toolbar comes after the page.
  const content = [element("AXSplitGroup", VIEWPORT, { children: [tabs] }), toolbar()];
  const window = appWindow(startPage ? "Start Page" : "Example Domain", 101, [100, 60, 900, 640], content, {
    id: "safari-window",
    AXIdentifier: "SafariWindow?IsSecure=true&UUID=5D1C6E0A-7B52-4C3E-9A41-0F2B8C6D1E77",
  });
  return application("Safari", "com.apple.Safari", 5_000_001, [window, menuBar("Safari")], {
    opens: ["https"],
    focusesOnlyInFront: true,
    script: browse(),
  });
}
