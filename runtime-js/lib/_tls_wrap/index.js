import tls from '../tls/index.js';

const { TLSSocket, Server, createServer, connect } = tls;

export default { TLSSocket, Server, createServer, connect };
