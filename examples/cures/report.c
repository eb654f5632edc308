// An addon that renders the report on the pool: `render(pages, rowsPerPage)` gives a promise of a Buffer.
// Build it with: cc -O2 -shared -fPIC report.c -o report.node -lm
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "napi.h"

typedef struct {
  uint32_t pages, rows;
  char *text;
  size_t length;
  napi_deferred deferred;
  napi_async_work work;
} Job;

// This runs on the pool, so it touches no JavaScript value.
static void execute(napi_env env, void *data) {
  Job *job = data;
  FILE *report = open_memstream(&job->text, &job->length);
  if (!report) return;
  for (uint32_t page = 0; page < job->pages; page++)
    for (uint32_t row = 0; row < job->rows; row++)
      fprintf(report, "%u,%u,%.3f\n", page, row, sqrt((double)page * row));
  fclose(report);
}

static void free_text(napi_env env, void *text, void *hint) { free(text); }

// This runs on the loop. The Buffer takes the text over, with no copy.
static void complete(napi_env env, napi_status status, void *data) {
  Job *job = data;
  napi_value result;
  if (job->text && !napi_create_external_buffer(env, job->length, job->text, free_text, NULL, &result)) {
    napi_resolve_deferred(env, job->deferred, result);
  } else {
    free(job->text);
    napi_create_string_utf8(env, "The report was not rendered", NAPI_AUTO_LENGTH, &result);
    napi_create_error(env, NULL, result, &result);
    napi_reject_deferred(env, job->deferred, result);
  }
  napi_delete_async_work(env, job->work);
  free(job);
}

static napi_value render(napi_env env, napi_callback_info info) {
  size_t count = 2;
  napi_value args[2], name, promise;
  napi_get_cb_info(env, info, &count, args, NULL, NULL);
  Job *job = calloc(1, sizeof *job);
  if (!job || napi_get_value_uint32(env, args[0], &job->pages) || napi_get_value_uint32(env, args[1], &job->rows)) {
    free(job);
    napi_throw_error(env, NULL, "render takes two numbers");
    return NULL;
  }
  napi_create_promise(env, &job->deferred, &promise);
  napi_create_string_utf8(env, "report", NAPI_AUTO_LENGTH, &name);
  napi_create_async_work(env, NULL, name, execute, complete, job, &job->work);
  napi_queue_async_work(env, job->work);
  return promise;
}

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  napi_define_properties(env, exports, 1, &(napi_property_descriptor){"render", .method = render});
  return exports;
}
