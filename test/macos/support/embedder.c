/* An app that embeds the library. Each line of stdin is a call, which it answers with the status. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "desktop_tools.h"

static void *obey(void *unused) {
  char line[1024];
  while (fgets(line, sizeof line, stdin)) {
    const char *call = strtok(line, "\t\n");
    const char *first = strtok(NULL, "\t\n");
    const char *second = strtok(NULL, "\t\n");
    if (strcmp(call, "start") == 0) desktop_tools_start(first, second);
    if (strcmp(call, "stop") == 0) desktop_tools_stop();
    if (strcmp(call, "permission") == 0) desktop_tools_permission(first);
    char *status = desktop_tools_status();
    puts(status);
    fflush(stdout);
    desktop_tools_free(status);
  }
  exit(0);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, obey, NULL);
  void (*run_main_queue)(void) = dlsym(RTLD_DEFAULT, "dispatch_main");
  run_main_queue();
}
