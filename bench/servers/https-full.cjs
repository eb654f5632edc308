// One request for each connection, and no tickets, so that each costs a full handshake.
require('../tls/server.cjs').serve(
  { secureOptions: require('node:constants').SSL_OP_NO_TICKET },
  { Connection: 'close' },
);
