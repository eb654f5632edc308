// Proxy agents extend http.Agent, and learn from the stack that a request is one of node:https.
const http = require('node:http');
const https = require('node:https');

class EitherAgent extends http.Agent {
  get protocol() {
    return new Error().stack.includes('node:https:') ? 'https:' : 'http:';
  }

  set protocol(_) {}

  addRequest(request) {
    console.log(request.protocol, this.protocol);
  }
}

for (const client of [http, https]) {
  client.request({ agent: new EitherAgent() });
  client.get({ agent: new EitherAgent() });
}
