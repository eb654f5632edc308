// The channels that somebody listens to, by name. A builtin module looks here before it builds a message, and so
// loads nothing more while nobody listens: `activeChannels.get('net.client.socket')?.publish({ socket })`.

/** @type {Map<string | symbol, import('./channel.js').Channel>} */
export const activeChannels = new Map();
