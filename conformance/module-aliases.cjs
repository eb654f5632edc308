// Modules that are other names for a part of another, and those that packages load only to look at.
const http = require('node:http');
const path = require('node:path');
const stream = require('node:stream');

for (const [name, original] of Object.entries({
  _stream_duplex: stream.Duplex,
  _stream_passthrough: stream.PassThrough,
  _stream_readable: stream.Readable,
  _stream_transform: stream.Transform,
  _stream_writable: stream.Writable,
  'assert/strict': require('node:assert').strict,
  console,
  'path/posix': path.posix,
  'path/win32': path.win32,
  process,
  sys: require('node:util'),
})) {
  console.log(name, require(name) === original, require(`node:${name}`) === original);
}

for (const [name, members] of Object.entries({
  _http_agent: ['Agent', 'globalAgent'],
  _http_client: ['ClientRequest'],
  _http_incoming: ['IncomingMessage'],
  _http_outgoing: ['OutgoingMessage', 'validateHeaderName', 'validateHeaderValue'],
  _http_server: ['STATUS_CODES', 'Server', 'ServerResponse'],
})) {
  console.log(name, members.map((member) => member in http && require(name)[member] === http[member]));
}

const tls = require('node:tls');
console.log(Object.entries(require('_tls_wrap')).map(([name, value]) => value === tls[name] && name));
console.log(require('_tls_common').createSecureContext() instanceof tls.SecureContext);
console.log(require('_stream_wrap').prototype instanceof require('node:net').Socket);

const http2 = require('node:http2');
for (const name of ['HTTP2_HEADER_PATH', 'HTTP2_METHOD_GET', 'HTTP_STATUS_TEAPOT', 'NGHTTP2_CANCEL']) console.log(name, http2.constants[name]);
console.log(new http.IncomingMessage() instanceof http2.Http2ServerRequest, http2.Http2ServerRequest.prototype instanceof stream.Readable, typeof http2.sensitiveHeaders);

const sea = require('node:sea');
try {
  sea.getAsset('name');
} catch (error) {
  console.log(sea.isSea(), error.code);
}
console.log(require('node:trace_events').getEnabledCategories(), Object.keys(require('node:wasi')), typeof require('node:sqlite').DatabaseSync);
