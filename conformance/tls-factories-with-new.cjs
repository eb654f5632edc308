// Old programs call these functions with `new`.
const { duplexPair } = require('node:stream');
const tls = require('node:tls');

console.log(new tls.createServer({}) instanceof tls.Server);
console.log(new tls.connect({ socket: duplexPair()[0] }).destroy() instanceof tls.TLSSocket);
