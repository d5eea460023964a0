import { once } from 'node:events';
import * as http from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { mavenRelay } from '../../src/agent/maven-mirror';

const AUTHORIZATION = `Basic ${btoa('ann:p@ss/word')}`;

let relay: http.Server;
let asked: string[];
const mirror = http.createServer(({ url, headers }, response) => {
  asked.push(url!);
  const status = headers.authorization !== AUTHORIZATION ? 401 : url!.includes('absent') ? 404 : 200;
  response.writeHead(status, { 'set-cookie': 'session=1' }).end(status === 200 ? url : headers.authorization);
});

const portOf = (server: http.Server) => (server.address() as AddressInfo).port;

beforeAll(async () => {
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  relay = mavenRelay(`http://ann:p%40ss%2Fword@127.0.0.1:${portOf(mirror)}/maven/`)!;
  await once(relay.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => (asked = []));
afterAll(() => [mirror, relay].forEach((server) => server.close()));

async function ask(method: string, path: string) {
  const request = http.request({ host: '127.0.0.1', port: portOf(relay), method, path, agent: false }).end();
  const [reply] = (await once(request, 'response')) as [http.IncomingMessage];
  return { status: reply.statusCode, cookie: reply.headers['set-cookie'], body: await text(reply) };
}

test.each(['/org/example/lib_2.13/1.0%2Bb1/lib_2.13-1.0%2Bb1.jar', '/org/example/lib/'])(
  "%s is fetched with the credentials, and comes without the mirror's cookie",
  async (path) => expect(await ask('GET', path)).toEqual({ status: 200, body: `/maven${path}` }),
);

test('an error page, which may quote the credentials, is not passed on', async () => {
  expect(await ask('GET', '/absent.jar')).toEqual({ status: 404, body: '' });
});

test.each([
  ['PUT', '/a.jar'],
  ['TRACE', '/'],
  ['GET', '/../api/key'],
  ['GET', '/a/%2e%2e%2f%2e%2e/api/key'],
  ['GET', '/a/%252e%252e/api/key'],
  ['GET', '/a.jar?trace'],
])('%s %s does not reach the mirror', async (method, path) => {
  expect([(await ask(method, path)).status, asked]).toEqual([403, []]);
});

test.each(['https://ann:pass/word@mirror.example', 'ftp://mirror.example'])('%s gets no relay', (address) => {
  expect(mavenRelay(address)).toBeUndefined();
});
