// As http.cjs, over TLS on connections that are kept alive.
require('../tls/server.cjs').serve({});
