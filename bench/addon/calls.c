// The functions whose calls `calls.cjs` times. Each does as little as its kind of call allows.
#include <stdlib.h>

#include "napi.h"

#define ARGUMENTS(arity)                  \
  napi_value args[arity], result = NULL; \
  napi_get_cb_info(env, info, &(size_t){arity}, args, NULL, NULL)

static napi_value empty(napi_env env, napi_callback_info info) { return NULL; }

static napi_value add(napi_env env, napi_callback_info info) {
  ARGUMENTS(2);
  double left, right;
  napi_get_value_double(env, args[0], &left);
  napi_get_value_double(env, args[1], &right);
  napi_create_double(env, left + right, &result);
  return result;
}

static napi_value echo(napi_env env, napi_callback_info info) {
  ARGUMENTS(1);
  char text[64];
  size_t length;
  napi_get_value_string_utf8(env, args[0], text, sizeof text, &length);
  napi_create_string_utf8(env, text, length, &result);
  return result;
}

static napi_value first_byte(napi_env env, napi_callback_info info) {
  ARGUMENTS(1);
  void *bytes;
  size_t length;
  napi_get_buffer_info(env, args[0], &bytes, &length);
  napi_create_double(env, length ? *(uint8_t *)bytes : 0, &result);
  return result;
}

static napi_value point(napi_env env, napi_callback_info info) {
  ARGUMENTS(2);
  napi_create_object(env, &result);
  napi_set_named_property(env, result, "x", args[0]);
  napi_set_named_property(env, result, "y", args[1]);
  return result;
}

static napi_value call_back(napi_env env, napi_callback_info info) {
  ARGUMENTS(2);
  napi_call_function(env, args[0], args[0], 1, &args[1], &result);
  return result;
}

static void free_count(napi_env env, void *count, void *hint) { free(count); }

static napi_value construct(napi_env env, napi_callback_info info) {
  napi_value this;
  napi_get_cb_info(env, info, NULL, NULL, &this, NULL);
  napi_wrap(env, this, calloc(1, sizeof(double)), free_count, NULL, NULL);
  return this;
}

static napi_value next(napi_env env, napi_callback_info info) {
  napi_value this, result;
  void *count;
  napi_get_cb_info(env, info, NULL, NULL, &this, NULL);
  napi_unwrap(env, this, &count);
  napi_create_double(env, ++*(double *)count, &result);
  return result;
}

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  napi_value counter;
  napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, construct, NULL, 1,
                    &(napi_property_descriptor){"next", .method = next}, &counter);
  napi_property_descriptor members[] = {
      {"empty", .method = empty},          {"add", .method = add},     {"echo", .method = echo},
      {"firstByte", .method = first_byte}, {"point", .method = point}, {"callBack", .method = call_back},
      {"Counter", .value = counter},
  };
  napi_define_properties(env, exports, sizeof members / sizeof *members, members);
  return exports;
}
