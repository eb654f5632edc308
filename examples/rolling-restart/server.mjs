// One instance. On SIGTERM it stops accepting, finishes what it has, and then ends by itself.
import { createServer } from 'node:http';

const server = createServer((_request, response) => setTimeout(() => response.end(`${process.pid}\n`), 20));
server.listen(Number(process.argv[2]), '127.0.0.1');
process.once('SIGTERM', () => server.close());
