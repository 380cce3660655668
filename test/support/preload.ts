// No test may reach the desktop of whoever runs it.
for (const name of [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
  "DESKTOP_SOCKET",
]) {
  delete process.env[name];
}
