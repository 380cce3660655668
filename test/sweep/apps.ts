import { chromiumFlags } from "../support/apps.ts";

const GTK2 = ["libgail-common", "libatk-adaptor"];
const SWING = ["default-jre", "libatk-wrapper-java-jni"];
const OFFICE = ["libreoffice-gtk3"];
const PAGE = new URL("page.html", import.meta.url).href;

/**
 * By Debian package. `id` names the desktop entry where that differs. An app that has none, or needs
 * arguments, gets an entry with `exec`. `also` lists more packages.
 */
export const APPS = {
  gimp: { toolkit: "GTK 2", also: GTK2 },
  "gtk2.0-examples": { toolkit: "GTK 2", also: GTK2, exec: ["gtk-demo"] },
  galculator: { toolkit: "GTK 3" },
  geany: { toolkit: "GTK 3" },
  gnumeric: { toolkit: "GTK 3" },
  "gtk-3-examples": { toolkit: "GTK 3", id: "gtk3-widget-factory" },
  homebank: { toolkit: "GTK 3" },
  meld: { toolkit: "GTK 3", id: "org.gnome.Meld" },
  mousepad: { toolkit: "GTK 3", id: "org.xfce.mousepad" },
  "qalculate-gtk": { toolkit: "GTK 3" },
  thunar: { toolkit: "GTK 3" },
  "gtk-4-examples": { toolkit: "GTK 4", id: "org.gtk.WidgetFactory4" },
  "gnome-calculator": { toolkit: "libadwaita", id: "org.gnome.Calculator" },
  "gnome-clocks": { toolkit: "libadwaita", id: "org.gnome.clocks" },
  "gnome-text-editor": { toolkit: "libadwaita", id: "org.gnome.TextEditor" },
  featherpad: { toolkit: "Qt 5" },
  kate: { toolkit: "Qt 5", id: "org.kde.kate" },
  keepassxc: { toolkit: "Qt 5", id: "org.keepassxc.KeePassXC" },
  speedcrunch: { toolkit: "Qt 5" },
  sqlitebrowser: { toolkit: "Qt 5" },
  "linguist-qt6": { toolkit: "Qt 6", also: ["qt6-qpa-plugins"], exec: ["/usr/lib/qt6/bin/linguist"] },
  qt6ct: { toolkit: "Qt 6", also: ["qt6-qpa-plugins"] },
  "libreoffice-calc": { toolkit: "LibreOffice", also: OFFICE },
  "libreoffice-writer": { toolkit: "LibreOffice", also: OFFICE },
  jedit: { toolkit: "Swing", also: SWING },
  logisim: { toolkit: "Swing", also: SWING, exec: ["java", "-jar", "/usr/bin/logisim"] },
  poedit: { toolkit: "wxWidgets", id: "net.poedit.Poedit" },
  wxhexeditor: { toolkit: "wxWidgets", id: "wxHexEditor" },
  chromium: {
    toolkit: "Chromium",
    exec: ["chromium", ...chromiumFlags("/tmp/chromium"), "--no-sandbox", "--test-type", PAGE],
  },
  "firefox-esr": { toolkit: "Firefox", exec: ["firefox-esr", PAGE] },
  "epiphany-browser": { toolkit: "WebKitGTK", id: "org.gnome.Epiphany", exec: ["epiphany", PAGE] },
  grisbi: { toolkit: "GTK 3" },
  "gnome-chess": { toolkit: "libadwaita", id: "org.gnome.Chess" },
  qbittorrent: { toolkit: "Qt 5", id: "org.qbittorrent.qBittorrent" },
  sweethome3d: { toolkit: "Swing", also: SWING },
  filezilla: { toolkit: "wxWidgets" },
  abiword: { toolkit: "GTK 3" },
  texworks: { toolkit: "Qt 5" },
  jmol: { toolkit: "Swing", also: SWING },
  treesheets: { toolkit: "wxWidgets" },
  xournalpp: { toolkit: "GTK 3", id: "com.github.xournalpp.xournalpp" },
  baobab: { toolkit: "libadwaita", id: "org.gnome.baobab" },
  qpdfview: { toolkit: "Qt 5" },
  focuswriter: { toolkit: "Qt 6", also: ["qt6-qpa-plugins"] },
  gpsprune: { toolkit: "Swing", also: SWING },
  pluma: { toolkit: "GTK 3" },
  "deja-dup": { toolkit: "libadwaita", id: "org.gnome.DejaDup" },
  smplayer: { toolkit: "Qt 5" },
  freeplane: { toolkit: "Swing", also: SWING },
  wxmaxima: { toolkit: "wxWidgets", id: "io.github.wxmaxima_developers.wxMaxima" },
  "transmission-gtk": { toolkit: "GTK 3" },
  hexchat: { toolkit: "GTK 2", also: GTK2, id: "io.github.Hexchat" },
  okular: { toolkit: "Qt 5", id: "org.kde.okular" },
  josm: { toolkit: "Swing", also: SWING, id: "org.openstreetmap.josm" },
  audacity: { toolkit: "wxWidgets" },
};
