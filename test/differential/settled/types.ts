import { Facts } from '../compare';
import { CaseJob } from '../generate/case';
import { OracleNodes } from '../oracle';

export const OLD = ['3.3'];
export const NEW = ['3.4', '3.5'];

export interface Settled {
  readonly rule: string;
  /** The lines of Hadoop that have the rule. All, if left out. */
  readonly on?: string[];
  readonly file: string;
  readonly refresh?: string;
  readonly yarnSite?: Record<string, string>;
  /** Five of 8192 MiB and 8 vcores, if left out. */
  readonly nodes?: OracleNodes[];
  /** Laid over a job of Spark's defaults from ana, who is in eng. */
  readonly job?: Partial<CaseJob>;
  readonly expected: Facts;
}
