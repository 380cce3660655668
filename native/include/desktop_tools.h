/*
 * libDesktopTools.dylib: serves desktop automation with the permissions of the app that embeds it.
 * No function blocks, and any thread may call one. The app must run its main run loop.
 */
#ifndef DESKTOP_TOOLS_H
#define DESKTOP_TOOLS_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Serves the Unix socket at `socket` (at most 103 bytes) to callers that have this app's team and the
 * signing identifier `client`. The state becomes "starting", then "ready" or "error". A server that is
 * already running is drained first. Both strings are copied.
 */
void desktop_tools_start(const char *socket, const char *client);

/* The state becomes "stopping", then "stopped" once the requests in hand are answered. */
void desktop_tools_stop(void);

/*
 * JSON, to be released with desktop_tools_free:
 * {state, error?, accessibility, screenRecording, eventSynthesizing,
 *  clipboardRead: {policy, readAdmitted, policyAvailable}}
 */
char *desktop_tools_status(void);

/* Shows the system's prompt for "accessibility", "screenRecording" or "eventSynthesizing". Ignores others. */
void desktop_tools_permission(const char *kind);

void desktop_tools_free(void *status);

#ifdef __cplusplus
}
#endif

#endif
