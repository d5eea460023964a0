import { ClientError } from './program';
import { commandAs } from '../protocol/kerberos';

/** A command for the gateway that Hadoop takes to be this user's. */
export function asUser(user: string, command: string[]): string[] {
  return commandAs(checkedUser(user), command);
}

export function checkedUser(user: string): string {
  if (/^[A-Za-z_][\w.-]*\$?$/.test(user)) return user;
  throw new ClientError(`"${user}" is not a user's name. Use letters, digits, "_", "." and "-", a letter first.`, 2);
}
