// Ports keep order, hold messages until something listens, move with their queue, and close at both ends.
import { once } from 'node:events';
import { BroadcastChannel, MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
const { port1, port2 } = new MessageChannel();
for (const n of [1, 2, 3]) port1.postMessage(n);
console.log(receiveMessageOnPort(port2), await once(port2, 'message'), port2.hasRef());

const carrier = new MessageChannel();
carrier.port1.postMessage({ port2 }, [port2]);
const event = await new Promise((resolve) => { carrier.port2.onmessage = resolve; });
console.log(event instanceof MessageEvent, event.ports[0] === event.data.port2, await once(event.ports[0], 'message'));
try { carrier.port1.postMessage(0, [port2]); } catch (error) { console.log(error.message); }
port1.close();
await once(event.ports[0], 'close');
carrier.port1.close();

const [speaker, listener, stranger] = ['news', 'news', 'other'].map((name) => new BroadcastChannel(name));
speaker.postMessage('extra');
console.log((await once(listener, 'message'))[0].data, receiveMessageOnPort(speaker), receiveMessageOnPort(stranger));
for (const channel of [speaker, listener, stranger]) channel.close();
