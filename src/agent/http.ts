import * as http from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { withLogin } from './kerberos/login';

export interface Request {
  readonly method?: string;
  /** Whom Hadoop takes the caller for. */
  readonly user?: string;
  readonly query?: Record<string, string>;
  readonly body?: string | Readable;
  readonly contentType?: string;
  readonly contentLength?: number;
}

export interface Reply {
  readonly status: number;
  readonly location?: string;
  readonly body: string;
  readonly bytes: Buffer;
}

const agent = new http.Agent({ keepAlive: true, timeout: 2000 });
const SILENCE_MS = 60_000;

/** One request to a daemon's web port. */
export function request(address: string, options: Request): Promise<Reply> {
  const login = { address: new URL(address).host, user: options.user, canRepeat: !(options.body instanceof Readable) };
  return withLogin(
    login,
    (cookie) =>
      send(address, options, cookie).catch((error: NodeJS.ErrnoException) => {
        // After a pause, both ends give up on every connection that was open.
        const isStale = login.canRepeat && ['ECONNRESET', 'EPIPE', 'ETIMEDOUT'].includes(error.code!);
        return isStale ? send(address, options, cookie) : Promise.reject(error);
      }),
    ({ status }) => status === 401,
  );
}

async function send(address: string, options: Request, cookie?: string): Promise<Reply> {
  const { method, user, query, body, contentType, contentLength } = options;
  const url = new URL(address);
  for (const [name, value] of Object.entries({ ...query, ...(user && !cookie && { 'user.name': user }) })) {
    url.searchParams.set(name, value);
  }
  const headers = {
    Accept: 'application/json',
    ...(contentType && { 'Content-Type': contentType }),
    ...(contentLength !== undefined && { 'Content-Length': contentLength }),
    ...(cookie && { Cookie: cookie }),
  };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const outgoing = http.request(url, { method, headers, agent }, resolve).on('error', reject);
    const silence = () => Object.assign(new Error(`${url.host} did not answer for a minute.`), { code: 'ETIMEDOUT' });
    outgoing.setTimeout(SILENCE_MS, () => outgoing.destroy(silence()));
    if (body instanceof Readable) body.on('error', (error) => outgoing.destroy(error)).pipe(outgoing);
    else outgoing.end(body);
  });
  const bytes = await buffer(response);
  return { status: response.statusCode!, location: response.headers.location, body: bytes.toString(), bytes };
}

/** The body of a reply that says that all went well. Any other is an error in the daemon's own words. */
export function bodyOf(reply: Reply): string {
  if (reply.status < 400) return reply.body;
  const s3Message = /<Error>.*<Message>([^<]+)/s.exec(reply.body)?.[1];
  if (s3Message) throw new Error(s3Message);
  const message = /"message"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(reply.body)?.[1];
  throw new Error(message ? JSON.parse(message).split('\n')[0] : `HTTP ${reply.status}: ${reply.body.slice(0, 300)}`);
}

/** One of a daemon's management beans. Unlike the REST API, they cost the daemon no start-up. */
export async function readBean<Bean>(webAddress: string, name: string): Promise<Bean | undefined> {
  const reply = await request(`http://${webAddress}/jmx`, { user: 'hdfs', query: { qry: name } });
  return JSON.parse(bodyOf(reply)).beans[0];
}
