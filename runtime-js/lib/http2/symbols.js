/** On headers: the names whose values must stay out of compression tables. */
export const sensitiveHeaders = Symbol('sensitiveHeaders');

/** On a session: its `Connection`. */
export const kConnection = Symbol('connection');
/** On a stream, and on its request and response: its `Exchange`. */
export const kExchange = Symbol('exchange');
/** On a server: its checked options. */
export const kOptions = Symbol('options');

export const kInspect = Symbol.for('nodejs.util.inspect.custom');
export const kRejection = Symbol.for('nodejs.rejection');
