// Mocking libraries serve a socket themselves, by replacing methods of it and of its handle.
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const written = [], connected = new Promise((resolve) => this.once('connect', resolve));
  this._read = () => {};
  this._writeGeneric = (isList, data, encoding, callback) => {
    written.push(...(isList ? data.map(({ chunk }) => chunk) : [data]));
    if (written.join('').endsWith('body')) connected.then(() => this.push('HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nmocked'));
    callback();
  };
  connect.apply(this, args);
  const handle = this._handle;
  handle.readStart = () => 0;
  handle.connect = (request, address, port) => {
    console.log('asked for', address, port);
    setImmediate(() => {
      if (this instanceof tls.TLSSocket) pretendSecure(this, handle);
      request.oncomplete(0, handle, request, true, true);
      if (this instanceof tls.TLSSocket) handle.onhandshakedone();
    });
  };
  return this;
};

function pretendSecure(socket, handle) {
  const options = Object.getOwnPropertySymbols(socket).find(({ description }) => description === 'connect-options');
  socket[options].checkServerIdentity = () => {};
  Object.assign(handle, { start() {}, verifyError() {}, getALPNNegotiatedProtocol: () => 'http/1.1', getCipher: () => ({ name: 'none' }) });
  socket.on('secureConnect', () => console.log('secure', socket.authorized, socket.alpnProtocol, socket.getCipher()));
}

async function main() {
  for (const client of [http, https]) {
    const response = await new Promise((resolve) => client.request({ host: '127.0.0.1', port: 9, method: 'POST', agent: false }, resolve).end('body'));
    const { socket } = response;
    console.log(await text(response));
    socket.destroy();
  }
}

main();
