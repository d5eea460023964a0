import { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';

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

/** Hadoop has a few GETs that change something or hand out a credential. */
export function isOnlyLooking(method: string, path: string): boolean {
  const acts = /op=getdelegationtoken|\/loglevel|\/(job|stage)\/kill/i;
  return ['GET', 'HEAD'].includes(method) && !acts.test(unescape(path));
}
