import { defineCommand } from "../framework/command.ts";
import { errorBody } from "../protocol/errors.ts";
import { EXIT } from "../terminal/exit.ts";
import { note } from "../terminal/streams.ts";

export const relay = defineCommand({
  meta: { description: "Join stdin and stdout to the host, for programs that speak its protocol" },
  details: [
    "The host admits only listed executables, so a Node or Python program reaches it through this command. Frames pass unchanged, one JSON object a line, and the host's greeting comes first.",
    "The end of stdin cancels what is unanswered. If no host can be reached, it prints one line of JSON with the `error` on stderr.",
  ],
  examples: {
    "Send one request by hand": `(echo '{"id":1,"request":{"op":"apps"}}'; sleep 1) | desktop relay`,
  },
  async run() {
    if (process.env.DESKTOP_TRACE) return (await import("./trace/relay.ts")).relayTraced();
    try {
      return await (await import("../client/relay.ts")).relay();
    } catch (error) {
      note(JSON.stringify({ error: errorBody(error) }));
      return EXIT.refused;
    }
  },
});
