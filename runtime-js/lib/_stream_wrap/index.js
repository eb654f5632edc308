import { JSStreamSocket } from '../tls/stream-socket.js';

process.emitWarning('The _stream_wrap module is deprecated.', 'DeprecationWarning', 'DEP0125');

export default JSStreamSocket;
