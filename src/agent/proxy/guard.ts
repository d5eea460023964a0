import { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/**
 * Why a request is refused, if it is. An open YARN runs anyone's commands, and a browser lets any page send requests
 * to loopback, or point a name of its own there.
 */
export function refusalOf(method: string, headers: IncomingHttpHeaders): string | undefined {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'Only 127.0.0.1 and localhost are served.';
  if (origin !== undefined && origin !== `http://${host}`) return 'Requests from other sites are refused.';
  const isForeign = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  const followsLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return isForeign && !followsLink ? 'Requests from other sites are refused.' : undefined;
}
