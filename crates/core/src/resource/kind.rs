//! The kinds of asynchronous resource, and what Node calls each.

/// Which of Node's lists shows a resource while it is open.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Listing {
    /// `process._getActiveRequests`: it ends with its one callback.
    Request,
    /// `process._getActiveHandles`, while it is referenced: it lasts until it is closed.
    Handle,
    /// Neither.
    Unlisted,
}

macro_rules! kinds {
    ($($(#[$doc:meta])+ $kind:ident: $label:literal, $hook_type:literal, $class:literal, $listing:ident;)*) => {
        /// What a [`Resource`](super::Resource) is.
        #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
        pub enum Kind {
            $($(#[$doc])+ $kind,)*
        }

        impl Kind {
            /// What Coil's diagnostics call it, unless the resource has a label of its own.
            #[inline]
            pub(super) const fn label(self) -> &'static str {
                match self { $(Self::$kind => $label,)* }
            }

            /// The `type` that an `init` hook gets.
            pub(super) const fn hook_type(self) -> &'static str {
                match self { $(Self::$kind => $hook_type,)* }
            }

            /// The name of Node's class for it, as `process.getActiveResourcesInfo` shows it.
            pub const fn class_name(self) -> &'static str {
                match self { $(Self::$kind => $class,)* }
            }

            /// Where it is listed while it is open.
            pub const fn listing(self) -> Listing {
                match self { $(Self::$kind => Listing::$listing,)* }
            }
        }
    };
}

kinds! {
    /// The runtime's own work, which has no id and which hooks never hear of.
    Runtime: "runtime", "", "Object", Unlisted;
    /// A program's first script. Its id is 1, and hooks never hear of it.
    Script: "script", "", "Object", Unlisted;
    /// One that JavaScript made and named: an `AsyncResource` or a promise.
    Scripted: "AsyncResource", "", "Object", Unlisted;
    /// `process.nextTick`.
    Tick: "nextTick", "TickObject", "Object", Unlisted;
    /// `queueMicrotask`.
    Microtask: "microtask", "Microtask", "AsyncResource", Unlisted;
    /// `setTimeout`, `setInterval`, and a socket's idle timer. The loop counts these itself.
    Timeout: "setTimeout", "Timeout", "Timeout", Unlisted;
    /// `setImmediate`. The loop counts these itself.
    Immediate: "setImmediate", "Immediate", "Immediate", Unlisted;
    /// A file operation with a callback.
    File: "fs", "FSREQCALLBACK", "FSReqCallback", Request;
    /// A file operation with a promise.
    FilePromise: "fs", "FSREQPROMISE", "FSReqPromise", Request;
    /// `fs.watch`.
    FileWatch: "fs.watch", "FSEVENTWRAP", "FSEventWrap", Handle;
    /// A TCP connection.
    TcpSocket: "socket", "TCPWRAP", "TCPSocketWrap", Handle;
    /// A TCP server.
    TcpServer: "server", "TCPSERVERWRAP", "TCPServerWrap", Handle;
    /// A TCP connection being made.
    TcpConnect: "connect", "TCPCONNECTWRAP", "ConnectWrap", Request;
    /// A pipe, or a connection over a Unix socket.
    Pipe: "socket", "PIPEWRAP", "PipeWrap", Handle;
    /// A server on a Unix socket.
    PipeServer: "server", "PIPESERVERWRAP", "PipeWrap", Handle;
    /// A connection to a Unix socket being made.
    PipeConnect: "connect", "PIPECONNECTWRAP", "ConnectWrap", Request;
    /// A terminal.
    Terminal: "socket", "TTYWRAP", "TTYWrap", Handle;
    /// A stream whose bytes pass through a JavaScript `Duplex`.
    ScriptStream: "socket", "JSSTREAM", "JSStream", Unlisted;
    /// TLS over another stream.
    Tls: "socket", "TLSWRAP", "TLSWrap", Unlisted;
    /// A write that the kernel did not take at once.
    Write: "socket.write", "WRITEWRAP", "SimpleWriteWrap", Request;
    /// The end of a stream's output.
    Shutdown: "socket.end", "SHUTDOWNWRAP", "SimpleShutdownWrap", Request;
    /// A UDP socket.
    Udp: "udp", "UDPWRAP", "UDPWrap", Handle;
    /// A datagram that waits for room.
    UdpSend: "udp.send", "UDPSENDWRAP", "SendWrap", Request;
    /// The parser of a server's connection.
    HttpServerParser: "http", "HTTPINCOMINGMESSAGE", "HTTPServerAsyncResource", Unlisted;
    /// The parser of a client's response.
    HttpClientParser: "http", "HTTPCLIENTREQUEST", "HTTPClientAsyncResource", Unlisted;
    /// An HTTP/2 connection.
    Http2Session: "http2", "HTTP2SESSION", "Http2Session", Unlisted;
    /// One request and its response on an HTTP/2 connection.
    Http2Stream: "http2.stream", "HTTP2STREAM", "Http2Stream", Unlisted;
    /// `dns.lookup`.
    AddressLookup: "dns.lookup", "GETADDRINFOREQWRAP", "GetAddrInfoReqWrap", Request;
    /// `dns.lookupService`.
    NameLookup: "dns.lookupService", "GETNAMEINFOREQWRAP", "GetNameInfoReqWrap", Request;
    /// `dns.resolve` and its kin.
    DnsQuery: "dns.resolve", "QUERYWRAP", "QueryReqWrap", Unlisted;
    /// A child process.
    ChildProcess: "child_process", "PROCESSWRAP", "ProcessWrap", Handle;
    /// The listeners for one signal.
    Signal: "signal", "SIGNALWRAP", "Signal", Unlisted;
    /// A worker thread, as its parent sees it.
    Worker: "Worker", "WORKER", "Worker", Handle;
    /// A parent's question about a worker's figures.
    WorkerQuestion: "Worker", "WORKERHEAPSTATISTICS", "WorkerHeapStatisticsTaker", Unlisted;
    /// A `MessagePort` or a `BroadcastChannel`.
    MessagePort: "MessagePort", "MESSAGEPORT", "MessagePort", Handle;
    /// `locks.request`.
    Lock: "LockRequest", "LOCKS", "LockRequest", Unlisted;
    /// Compressing or decompressing one chunk.
    Zlib: "zlib", "ZLIB", "Zlib", Unlisted;
    /// A hash or an HMAC on the pool.
    Hash: "crypto.digest", "HASHREQUEST", "HashJob", Unlisted;
    /// Compiling a WebAssembly module. Node has no type for it.
    WasmCompile: "WebAssembly.compile", "WASMCOMPILE", "WasmCompileJob", Unlisted;
    /// PBKDF2.
    Pbkdf2: "crypto.pbkdf2", "PBKDF2REQUEST", "PBKDF2Job", Unlisted;
    /// HKDF.
    Hkdf: "crypto.hkdf", "DERIVEBITSREQUEST", "HKDFJob", Unlisted;
    /// scrypt.
    Scrypt: "crypto.scrypt", "SCRYPTREQUEST", "ScryptJob", Unlisted;
    /// Random bytes from the pool.
    RandomBytes: "crypto.randomBytes", "RANDOMBYTESREQUEST", "RandomBytesJob", Unlisted;
    /// Argon2.
    Argon2: "crypto.argon2", "ARGON2REQUEST", "Argon2Job", Unlisted;
    /// Encrypting or decrypting one message.
    Cipher: "crypto.cipher", "CIPHERREQUEST", "CipherJob", Unlisted;
    /// Making or checking a signature.
    Sign: "crypto.sign", "SIGNREQUEST", "SignJob", Unlisted;
    /// Agreeing on a secret, or encapsulating one.
    DeriveBits: "crypto.deriveBits", "DERIVEBITSREQUEST", "DeriveBitsJob", Unlisted;
    /// Generating a pair of keys.
    KeyPair: "crypto.generateKeyPair", "KEYPAIRGENREQUEST", "KeyPairGenJob", Unlisted;
    /// Generating a prime.
    RandomPrime: "crypto.generatePrime", "RANDOMPRIMEREQUEST", "RandomPrimeJob", Unlisted;
    /// Testing a number for primality.
    CheckPrime: "crypto.checkPrime", "CHECKPRIMEREQUEST", "CheckPrimeJob", Unlisted;
    /// An addon's pool work or callbacks. The addon names its type.
    Addon: "addon", "", "Addon", Unlisted;
    /// A blocking or asynchronous function of the embedding program. Node has no such thing.
    HostCall: "host", "HOSTCALL", "HostTask", Request;
}

impl Kind {
    /// The kind of the same work when it ends in a promise.
    pub(crate) fn with_promise(self) -> Self {
        if self == Self::File { Self::FilePromise } else { self }
    }
}
