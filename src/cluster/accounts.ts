import { Construct } from 'constructs';
import { ClusterContext } from './cluster-context';
import { ClusterUser } from './options';
import { PropsCheck } from './props-check';
import { DEFAULT_USER, Properties } from '../protocol/cluster-info';

const DAEMON_USERS = { hdfs: ['hadoop'], yarn: ['hadoop'], mapred: ['hadoop'] };

/** The cluster's users and their groups. Hadoop takes them from its configuration, not from the operating system. */
export class Accounts {
  public readonly groupsByUser: Record<string, string[]>;

  constructor(cluster: Construct, context: ClusterContext, users: Record<string, ClusterUser>) {
    const check = new PropsCheck(cluster);
    const entries = Object.entries<ClusterUser>({ [DEFAULT_USER]: {}, ...users }).map(([name, user]) => {
      check.account('a key of users', check.known('a key of users', name));
      const groups = (user.groups ?? [name]).map((group) => check.account(`a group of ${name}`, group));
      context.directories.push({ path: `/user/${name}`, owner: name, group: groups[0] ?? name, mode: '755' });
      return [name, groups];
    });
    this.groupsByUser = Object.fromEntries(entries);
    context.hadoopProperties['hadoop.security.group.mapping'] = 'org.apache.hadoop.security.NullGroupsMapping';
  }

  /** For the daemons that look groups up. */
  public get properties(): Properties {
    const users = Object.entries<string[]>({ 'dr.who': [], ...DAEMON_USERS, ...this.groupsByUser });
    const mapping = users.map(([name, groups]) => `${name}=${groups.join(',')}`);
    return { 'hadoop.user.group.static.mapping.overrides': mapping.sort().join(';') };
  }
}
