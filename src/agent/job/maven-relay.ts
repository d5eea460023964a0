import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/**
 * A loopback address that stands for the company's Maven mirror. Ivy takes no credentials from an address, and Spark
 * logs the ones that it is given.
 */
export async function relayTo(mirror: string): Promise<string> {
  const client = mirror.startsWith('https:') ? https : http;
  const server = http.createServer((request, response) => {
    const address = mirror.replace(/\/$/, '') + request.url;
    const outgoing = client.request(address, { method: request.method }, (reply) => {
      pipeline(reply, response.writeHead(reply.statusCode!, reply.headers), () => {});
    });
    outgoing.on('error', (error) =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(error.message),
    );
    outgoing.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
