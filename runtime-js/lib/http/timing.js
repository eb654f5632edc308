// The details of the 'http' entries of `perf_hooks`.

import { kTiming } from './symbols.js';

const summarize = ({ statusCode, statusMessage }, headers) => ({ statusCode, statusMessage, headers });

export function reportServed(request, response) {
  const { method, url, headers } = request;
  response[kTiming]({ req: { method, url, headers }, res: summarize(response, response.getHeaders()) });
}

export function reportAnswered(request, response) {
  const url = `${request.protocol}//${request.host}${request.path}`;
  const req = { method: request.method, url, headers: request.getHeaders() };
  request[kTiming]({ req, res: summarize(response, response.headers) });
}
