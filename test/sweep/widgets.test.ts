import { expect, test } from "bun:test";
import { until, useDesktop } from "../support/desktop.ts";

// Widgets that the sweep has met in real apps. Each script prints what its own handlers hear.
const desktop = useDesktop({ allow: ["widgets"] });

const GTK3 = `import gi; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
menu, item, window = Gtk.Menu(), Gtk.MenuItem(label="Notes", visible=True), Gtk.Window()
item.connect("activate", lambda _: print("Notes"))
menu.append(item)
grid = Gtk.Grid()
for row, title in enumerate(["File", "Snippets"]):
    bar = Gtk.MenuBar(); bar.append(Gtk.MenuItem(label=title)); grid.attach(bar, 0, row, 1, 1)
grid.attach(Gtk.MenuButton(label="Recent", popup=menu), 0, 2, 1, 1)
window.add(grid)
window.show_all(); Gtk.main()`;

const ADWAITA = `import gi; gi.require_version("Adw", "1")
from gi.repository import Adw, GLib, Gtk
Adw.init()
rows, row = Gtk.ListBox(), Adw.ComboRow(title="Backup", subtitle="How often", model=Gtk.StringList.new(["Daily", "Weekly"]))
row.connect("notify::selected", lambda *_: print(row.get_selected_item().get_string()))
rows.append(row)
Gtk.Window(child=rows, default_width=400).present(); GLib.MainLoop().run()`;

const QT = `from PyQt5 import QtWidgets as W
app = W.QApplication(["widgets"])
group, choice = W.QGroupBox("Proxy", checkable=True, checked=False, toggled=print), W.QComboBox()
choice.addItems(["HTTP", "SOCKS"])
for row in 0, 1: choice.model().item(row).setEnabled(False)
W.QVBoxLayout(group).addWidget(choice)
window = W.QMainWindow(); window.setCentralWidget(group); window.show(); app.exec()`;

const SCALED_QT = `import os; os.environ["QT_SCALE_FACTOR"] = "1.04"
from PyQt5 import QtWidgets as W
app, window = W.QApplication(["widgets"]), W.QMainWindow(minimumWidth=900, minimumHeight=600)
corner = W.QPushButton("Corner", window, clicked=lambda: print("Corner"))
corner.setGeometry(880, 580, 12, 12); window.show(); app.exec()`;

async function withApp(script, firstControl, body) {
  await Bun.write(desktop.path("widgets"), script);
  const app = await desktop.launch(["/usr/bin/python3", "-u", desktop.path("widgets")]);
  const inApp = ["--app", String(app.pid)];
  try {
    await desktop.json(["wait", firstControl, ...inApp, "--timeout", "40s"]);
    await body({
      pid: String(app.pid),
      act: (...args) => desktop.json([...args, ...inApp]),
      attempt: (...args) => desktop.run([...args, ...inApp]),
      kinds: async () => (await desktop.json(["windows", String(app.pid)])).windows.map(({ kind }) => kind),
      heard: (line) => until(() => app.lines.includes(line), `the app to print ${line}`),
    });
  } finally {
    await app.stop();
  }
}

test("the menu of a GTK 3 menu button is a window, so that it takes no click unseen", () =>
  withApp(GTK3, "Recent", async ({ act, kinds, heard }) => {
    await act("click", "Recent");
    await until(async () => (await kinds()).includes("popup"), "the menu to be listed");
    await act("click", "Notes");
    await heard("Notes");
  }));

test("of two menu bars, the upper is the app's", () =>
  withApp(GTK3, "Recent", async ({ pid }) => {
    expect((await desktop.json(["menus", pid])).menus.map(({ path }) => path)).toEqual([["File"]]);
  }));

test("a combo row of libadwaita reads as its choice, and takes another", () =>
  withApp(ADWAITA, "comboBox", async ({ act, heard }) => {
    expect((await act("read", "comboBox")).text).toBe("Daily");
    await act("set", "comboBox", "Weekly");
    await heard("Weekly");
  }));

test("Qt's group box is checked, and a disabled option fails with its list closed again", () =>
  withApp(QT, "Proxy", async ({ act, attempt, kinds, heard }) => {
    await act("set", "checkbox", "on");
    await heard("True");
    const { code, stderr } = await attempt("set", "comboBox", "SOCKS");
    expect([code, stderr]).toEqual([4, expect.stringContaining("may be disabled")]);
    await until(async () => !(await kinds()).includes("popup"), "the list to close");
  }));

test("the pointer finds a small control where Qt scales by an odd factor", () =>
  withApp(SCALED_QT, "Corner", async ({ act, heard }) => {
    await act("click", "Corner", "--kind", "double");
    await heard("Corner");
  }));
