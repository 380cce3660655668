export { releaseAbandonedInput } from "../../drivers/open.ts";
