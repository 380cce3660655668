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

const QT_FORM = `from PyQt5 import QtWidgets as W
app, group = W.QApplication(["widgets"]), W.QGroupBox("Tags")
choice, table = W.QComboBox(currentTextChanged=print), W.QTableWidget(1, 1)
choice.addItems(["Latin-1", "UTF-8"])
table.setItem(0, 0, W.QTableWidgetItem("Untitled")); table.itemChanged.connect(lambda item: print(item.text()))
form = W.QFormLayout(group); form.addRow("Encoding:", choice); form.addRow(table)
window = W.QMainWindow()
window.statusBar().addWidget(W.QToolButton(toolTip="<html><style>p {}</style><p>Play <b>all</b></p></html>"))
window.setCentralWidget(group); window.show(); app.exec()`;

const GTK3_FORM = `import gi; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
choice, box, window = Gtk.ComboBoxText.new_with_entry(), Gtk.Box(), Gtk.Window()
for title in "Copy", "Edit": choice.append_text(title)
choice.get_child().set_editable(False); choice.connect("changed", lambda _: print(choice.get_active_text()))
box.add(Gtk.Label(label="Action", mnemonic_widget=choice.get_child())); box.add(choice)
window.add(box); window.show_all(); Gtk.main()`;

const SAVE_DIALOG = `import gi; gi.require_version("Gtk", "VERSION")
from gi.repository import GLib, Gtk
dialog = Gtk.FileChooserDialog(title="Save", action=Gtk.FileChooserAction.SAVE, use_header_bar=True)
dialog.add_button("Save", Gtk.ResponseType.ACCEPT); dialog.set_default_response(Gtk.ResponseType.ACCEPT)
dialog.connect("response", lambda *_: (print(dialog.get_file().get_path()), dialog.hide()))
dialog.present(); GLib.MainLoop().run()`;

const SPLIT_BUTTON = `import gi; gi.require_version("Adw", "1")
from gi.repository import Adw, GLib, Gtk
Adw.init()
box = Gtk.Box(); box.append(Adw.WindowTitle(title="Safe")); box.append(Adw.SplitButton(label="Open"))
Gtk.Window(child=box).present(); GLib.MainLoop().run()`;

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

test("in a Qt group box controls go by their own labels and tooltips, and a cell's editor takes text", () =>
  withApp(QT_FORM, "Untitled", async ({ act, heard }) => {
    await act("find", 'button "Play all"');
    await act("set", "Encoding", "UTF-8");
    await heard("UTF-8");
    await act("click", "Untitled", "--kind", "double");
    expect(await act("insert", "Blue Train")).toMatchObject({ verified: true });
    await act("key", "enter");
    await heard("Blue Train");
  }));

test("a combo box that takes no text is set by the label of its field", () =>
  withApp(GTK3_FORM, "comboBox", async ({ act, heard }) => {
    await act("set", "Action", "Edit");
    await heard("Edit");
  }));

test.each(["3.0", "4.0"])("a Save dialog of GTK %s takes a new name in its title bar", (version) =>
  withApp(SAVE_DIALOG.replace("VERSION", version), "textField", async ({ act, heard }) => {
    await act("choose", desktop.path("new.txt"));
    await heard(desktop.path("new.txt"));
  }),
);

test("GTK 4's labels read as their text, and a menu button with no menu as disabled", () =>
  withApp(SPLIT_BUTTON, "Open", async ({ act }) => {
    const texts = (await act("find", "staticText")).ui_elements.map(({ label }) => label);
    expect(texts).toEqual(["Safe"]);
    await act("find", "button [disabled]");
  }));
