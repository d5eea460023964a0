import { Allocator } from './allocation';
import { submitToCapacity } from './capacity/submit';
import { Request } from './containers';
import { submitToFair } from './fair/submit';
import { ContainerForecast, ExecutorRange, Outcome } from './forecast';
import { Assumed, Bound, Container, Landing, LeafQueue, Limit, Obstacle, Submission } from './model';
import { inJob, jobEdits, Remedy, unlessSet } from './remedies';
import { Scenario } from './scenario';
import { describeSize } from './wording';
import { ResourceCalculator } from '../queues/model/capacity-options';
import { Resolved } from '../queues/resolved';
import { NONE } from '../queues/resource';
import { listOf } from '../queues/wording';
import { ContainerRequest, ExecutorCount, SparkRequests, sparkRequests } from '../spark/requests';
import { isUnresolved } from '../spark/tokens';

/** A forecast before fixes are sought and sentences written. */
export interface Prediction {
  readonly outcome: Outcome;
  readonly queue?: string;
  readonly placement?: string;
  readonly master: ContainerForecast;
  readonly executor: ContainerForecast;
  readonly wanted: ExecutorCount;
  readonly executors: ExecutorRange;
  readonly guaranteedExecutors: number;
  readonly limit?: Limit;
  readonly copies: Bound;
  readonly obstacles: Obstacle[];
  readonly assumed: Assumed;
}

const NOTHING_RUNS = { executors: { min: 0, max: 0 }, guaranteedExecutors: 0, copies: { count: 0 } };

const ONLY_THE_FIRST: Bound = {
  count: 1,
  limit: { id: 'created-queue', text: 'the rules of the queue that the first copy creates', remedies: [] },
};

export function predict(scenario: Scenario): Prediction {
  const requests = sparkRequests(scenario.application, scenario.spark);
  const cluster = scenario.stage.resolved;
  if (!cluster) return unknown(requests, 'the layout holds a value that is known only after synthesis');
  const submission = submissionOf(scenario, cluster, requests);
  const landing = submit(scenario, cluster, submission);
  const sparkRefusals = requests.refusals.map(({ key, message, fix }) => ({
    id: `spark:${key}`,
    message,
    remedies: [jobEdits(fix)],
  }));
  const beyondModel = whyUnknown(cluster, requests, submission) ?? landing.unknown;
  if (beyondModel && sparkRefusals.length === 0) return unknown(requests, beyondModel);

  const { leaf } = landing;
  const masterRequest = new Request(cluster, 'master', requests.applicationMaster, landing.masterRules);
  const executorRequest = new Request(cluster, 'executor', requests.executor, landing.executorRules);
  const isUnmanaged = requests.unmanagedApplicationMaster;
  const master = isUnmanaged ? { ...NONE, label: '' } : masterRequest.granted(leaf?.defaultLabel);
  const executor = executorRequest.granted(landing.executorRules?.defaultLabel);
  const common = {
    queue: leaf?.path,
    placement: landing.placement,
    master: isUnmanaged ? { requestedMb: 0, ...NONE, steps: [] } : masterRequest.describe(master),
    executor: executorRequest.describe(executor),
    wanted: requests.executors,
    assumed: { ...requests.assumed, ...landing.assumed, ...masterRequest.assumed, ...executorRequest.assumed },
  };
  const rejected = (obstacles: Obstacle[]) => ({ ...common, ...NOTHING_RUNS, outcome: Outcome.REJECTED, obstacles });
  if (beyondModel) return rejected(sparkRefusals);

  const ofSubmission = [
    ...sparkRefusals,
    ...landing.refusals,
    ...(isUnmanaged ? masterRequest.sparkRefusals() : masterRequest.refusals()),
    ...[leaf?.refuses(master)].filter((refusal) => refusal !== undefined),
  ];
  const ofExecutors = executorRequest.refusals();
  if (!leaf || ofSubmission.length > 0 || executorRequest.sparkRefusals().length > 0) {
    return rejected([...ofSubmission, ...ofExecutors]);
  }

  // YARN sees the executors' request only once the ApplicationMaster runs.
  const allocator = new Allocator(cluster, leaf, master, executor);
  const copies = allocator.masters(isUnmanaged ? master : masterRequest.accounted);
  if (copies.count === 0) {
    const obstacles = [stuck(leaf, master, masterRequest, copies.limit!), ...ofExecutors];
    return { ...common, ...NOTHING_RUNS, outcome: Outcome.STUCK, limit: copies.limit, obstacles };
  }
  if (ofExecutors.length > 0) return rejected(ofExecutors);

  const { limit, ...executors } = allocator.executors(requests.executors.maximum);
  const isStarved = executors.max === 0 && requests.executors.maximum > 0;
  const smaller = [...executorRequest.easing(executor), ...(isUnmanaged ? [] : masterRequest.easing(master))];
  const isShort = isStarved || executors.min < Math.max(requests.executors.initial, 1);
  return {
    ...common,
    outcome: isStarved ? Outcome.NO_EXECUTORS : Outcome.RUNS,
    executors,
    guaranteedExecutors: Math.min(executors.min, allocator.guaranteedExecutors()),
    limit,
    copies: refusesSecondCopy(cluster, landing, requests) ? ONLY_THE_FIRST : copies,
    obstacles:
      limit && isShort
        ? [shortage(describeSize(executor, leaf.countsVcores), requests.executors, executors, limit, smaller)]
        : [],
    assumed: { ...common.assumed, ...ignoredVcores(cluster, requests, executor, executors.max) },
  };
}

function submissionOf(
  { application, spark, user, groups }: Scenario,
  cluster: Resolved,
  requests: SparkRequests,
): Submission {
  const { location, mainClass } = application.code;
  const name =
    application.effectiveProperties(spark.defaults)['spark.app.name'] ?? mainClass ?? location.split('/').pop();
  const { queue, tags, priority, applicationMaster, unmanagedApplicationMaster } = requests;
  const isLabelled = new Request(cluster, 'master', applicationMaster).ownLabel !== undefined;
  return { user, groups, name, queue, tags, priority, needsNoDefaultLabel: isLabelled || unmanagedApplicationMaster };
}

function submit({ stage: { layout } }: Scenario, cluster: Resolved, submission: Submission): Landing {
  if (cluster.kind === 'capacity') return submitToCapacity(cluster, submission);
  const hasPolicy =
    layout.kind === 'fair' && layout.allocations.children.some(({ name }) => name === 'queuePlacementPolicy');
  return submitToFair(cluster, submission, hasPolicy);
}

/** The job that creates a queue is not checked in the same way as those that find it there. */
function refusesSecondCopy(cluster: Resolved, { again }: Landing, { applicationMaster }: SparkRequests): boolean {
  if (!again) return false;
  const { refusals, masterRules } = again();
  return refusals.length + new Request(cluster, 'master', applicationMaster, masterRules).refusals().length > 0;
}

function whyUnknown(cluster: Resolved, { unresolved, outsideModel }: SparkRequests, who: Submission) {
  const late = [...unresolved, ...([who.user, ...who.groups].some(isUnresolved) ? ['the user'] : [])];
  if (late.length > 0) return `${listOf(late)} will be known only later`;
  if (outsideModel.length > 0) return `custom resources are outside the model (${listOf(outsideModel)})`;
  if (cluster.unknowns.length > 0) {
    return `the layout depends on ${listOf(cluster.unknowns)}, which is outside the model`;
  }
  return undefined;
}

function unknown(requests: SparkRequests, reason: string): Prediction {
  const unrounded = ({ memoryMb, vcores, parts }: ContainerRequest) => ({
    ...{ requestedMb: memoryMb, memoryMb, vcores },
    steps: parts.map(({ name, mb, origin }) => ({ name, mb, origin })),
  });
  return {
    ...NOTHING_RUNS,
    outcome: Outcome.UNKNOWN,
    master: unrounded(requests.applicationMaster),
    executor: unrounded(requests.executor),
    wanted: requests.executors,
    obstacles: [{ id: 'unknown', message: `There is no forecast, because ${reason}.`, remedies: [] }],
    assumed: {},
  };
}

function stuck(leaf: LeafQueue, master: Container, request: Request, limit: Limit): Obstacle {
  const size = describeSize(master, leaf.countsVcores);
  const message = `The ApplicationMaster (${size}) never starts, because of ${limit.text}.`;
  return { id: 'stuck', message, limit, remedies: [...request.easing(master), ...limit.remedies] };
}

function shortage(size: string, wanted: ExecutorCount, got: ExecutorRange, limit: Limit, smaller: Remedy[]): Obstacle {
  if (got.max === 0) {
    const message = `No executor (${size}) fits beside the ApplicationMaster, because of ${limit.text}.`;
    return { id: 'no-executors', message, limit, remedies: [...smaller, ...limit.remedies] };
  }
  const { dynamic, initial } = wanted;
  const count = got.min < got.max ? `${got.min} to ${got.max}` : got.min;
  const message = `It gets ${count} of its ${dynamic ? 'initial ' : ''}${initial} executors (${size} each), because of ${limit.text}.`;
  const counts = ['minExecutors', 'initialExecutors'].map((name) => `spark.dynamicAllocation.${name}`);
  const fewer = ['spark.executor.instances', ...(dynamic ? counts : [])].map((key) => inJob(key, got.min));
  // The job runs as it is, so changes that could break it come last.
  return {
    id: 'too-few-executors',
    message,
    limit,
    remedies: [...limit.remedies, ...(got.min > 0 ? [fewer] : []), ...smaller],
  };
}

/** The default calculator decides the answer where the job takes more of the vcores than of the memory. */
function ignoredVcores(cluster: Resolved, { executor }: SparkRequests, granted: Container, count: number): Assumed {
  if (cluster.kind !== 'capacity' || count === 0) return {};
  const { memoryMb, vcores } = cluster.partitionTotals.get(granted.label) ?? cluster.total;
  const matters = executor.vcores / vcores > granted.memoryMb / memoryMb;
  return matters ? unlessSet(cluster.config, 'resource-calculator', ResourceCalculator.DEFAULT) : {};
}
