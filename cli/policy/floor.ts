/** What asks for passwords or grants permissions. No rule allows these, under either id or executable. */
const NEVER_ALLOWED: readonly RegExp[] = [
  /^com\.apple\.(tccd|securityagent|systempreferences)$/,
  /^com\.apple\.(loginwindow|usernotificationcenter|accessibility\.universalaccessauthwarn)$/,
  /^com\.apple\.(localauthentication|coreservices)\.uiagent$/,
  /^(dev\.desktop-cli\.desktop|desktopruntime)$/,
  /polkit|policykit/,
  /^(gcr-prompter|org\.gnome\.keyring\.systemprompter|gnome-keyring-prompt.*|(org\.kde\.)?(kwalletd\d*|ksecretd))$/,
  /pinentry|askpass/,
  /^(gnome-shell|org\.gnome\.shell)$/,
];

export function isExcluded(app: { bundleId: string; executable?: string }): boolean {
  const names = [app.bundleId, app.executable ?? ""].map((name) => name.toLowerCase());
  return names.some((name) => NEVER_ALLOWED.some((pattern) => pattern.test(name)));
}
