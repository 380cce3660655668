// Reads the lines of `replay-macos --json`, and fails where one breaks a rule that holds for every app.
const replays = (await Bun.stdin.text())
  .split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line));

function faultsOf({ error, ui_elements, kind, is_default }) {
  if (error) return [error];
  if (!ui_elements) return kind === "popup" && !is_default ? ["an open popup is not the default window"] : [];
  if (ui_elements.length === 0) return ["no element is listed"];
  return ui_elements.flatMap(({ role, label = "", value = "", is_expanded }) => [
    ...(role === "other" ? [`${JSON.stringify(label)} has no known role`] : []),
    ...(/[\u200e\u200f]/.test(label) ? [`${JSON.stringify(label)} holds a direction mark`] : []),
    ...(value && (role === "separator" || (role === "button" && is_expanded !== undefined))
      ? [`a ${role} has a value`]
      : []),
  ]);
}

const faults = replays.flatMap((replay) => faultsOf(replay).map((fault) => `${replay.file}: ${fault}`));
for (const fault of faults) console.error(fault);
console.log(`${replays.length} captures replayed, ${faults.length} faults.`);
process.exit(faults.length > 0 || replays.length === 0 ? 1 : 0);
