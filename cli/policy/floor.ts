/** What asks for passwords or grants permissions. No rule allows these, under either id or executable. */
const HARD_FLOOR: readonly RegExp[] = [
  /^com\.apple\.(tccd|securityagent|systempreferences)$/,
  /^com\.apple\.(loginwindow|usernotificationcenter|accessibility\.universalaccessauthwarn)$/,
  /^com\.apple\.(localauthentication|coreservices)\.uiagent$/,
  /^(dev\.desktop-cli\.desktop|desktopruntime)$/,
  /polkit|policykit/,
  /^(gcr-prompter|org\.gnome\.keyring\.systemprompter|gnome-keyring-prompt.*|(org\.kde\.)?(kwalletd\d*|ksecretd))$/,
  /pinentry|askpass/,
  /^(gnome-shell|org\.gnome\.shell)$/,
];

export function isExcluded({
  bundleId,
  executable = "",
}: {
  bundleId: string;
  executable?: string;
}): boolean {
  return [bundleId, executable].some((name) =>
    HARD_FLOOR.some((pattern) => pattern.test(name.toLowerCase())),
  );
}
