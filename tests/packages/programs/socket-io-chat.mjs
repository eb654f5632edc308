// Socket.IO over long polling and over WebSocket: middleware, rooms, acknowledgements and binary data.
import http from 'node:http';
import { Server } from 'socket.io';
import { io as connect } from 'socket.io-client';
import { originOf } from '../support/index.cjs';

const server = http.createServer();
const io = new Server(server);
io.use((socket, next) => next(socket.handshake.auth.name ? undefined : new Error('who are you?')));
io.on('connection', (socket) => {
  socket.on('join', (room, reply) => {
    socket.join(room);
    reply(`${socket.handshake.auth.name} joined over ${socket.conn.transport.name}`);
  });
  socket.on('say', (room, message) => socket.to(room).emit('heard', socket.handshake.auth.name, message));
});
const origin = await originOf(server);
const client = (name, transport) => connect(origin, { auth: { name }, transports: [transport], forceNew: true });
const next = (socket, event) => new Promise((resolve) => socket.once(event, (...args) => resolve(args)));

const [ada, bob, stranger] = [client('Ada', 'polling'), client('Bob', 'websocket'), client('', 'websocket')];
console.log((await next(stranger, 'connect_error'))[0].message);
for (const member of [ada, bob]) console.log(await member.emitWithAck('join', 'lobby'));
ada.emit('say', 'lobby', { text: 'héllo', picture: Buffer.from([1, 2, 3]) });
console.log(await next(bob, 'heard'));
bob.emit('say', 'lobby', 'hi');
console.log(await next(ada, 'heard'));
for (const member of [ada, bob, stranger]) member.close();
await io.close();
