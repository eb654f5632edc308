// Private state that more than one file of this module touches.

/** Received fields, in the parser's stored form, until they are first read. */
export const kHeaderLines = Symbol('headerLines');
export const kTrailerLines = Symbol('trailerLines');
/** How far a request that is not yet a stream has come. See `incoming.js`. */
export const kDormancy = Symbol('dormancy');

/** The native table of the headers that were set, or null. */
export const kHeaderTable = Symbol('headerTable');
export const kUniqueHeaders = Symbol('uniqueHeaders');
export const kRejectBodyWrites = Symbol('rejectBodyWrites');
export const kHighWaterMark = Symbol('highWaterMark');
/** Writes that wait for a socket, or null. */
export const kBacklog = Symbol('backlog');
/** Writes that will leave as one chunk when the message is uncorked, or null. */
export const kCorkedChunk = Symbol('corkedChunk');
export const kCorked = Symbol('corked');
export const kNeedsDrain = Symbol('needsDrain');
/** Set while the kernel has not taken all of a write that went past the socket's stream. */
export const kUnflushed = Symbol('unflushed');
export const kBodySize = Symbol('bodySize');
export const kErrored = Symbol('errored');

/** The `ServerConnection` of a socket or of a response. */
export const kConnection = Symbol('connection');
export const kNextResponse = Symbol('nextResponse');
export const kConnections = Symbol('connections');
export const kIncomingMessage = Symbol('IncomingMessage');
export const kServerResponse = Symbol('ServerResponse');
export const kSkipEmptyBodies = Symbol('optimizeEmptyRequests');
export const kConnectionsCheckingInterval = Symbol('connectionsCheckingInterval');

/** The async context in which a client request was made. */
export const kFrame = Symbol('frame');
/** An option of a request, and a mark on it: `fetch` sends its method as it is, and has channels of its own. */
export const kIsFetch = Symbol('isFetch');
/** What a request that has no socket yet was destroyed with. */
export const kEarlyError = Symbol('earlyError');
/** What completes the message's performance entry, while an observer wants one. */
export const kTiming = Symbol('timing');
/** The `ProxyRoute` of an agent that goes through a proxy. */
export const kProxy = Symbol('proxy');
