import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/** Reads each queue's figures for the default partition out of a scheduler. */
final class QueueFigures {
  private QueueFigures() {}

  static void describe(ResourceScheduler scheduler, ObjectNode into) throws ReflectiveOperationException {
    if (scheduler instanceof CapacityScheduler capacity) {
      describe(capacity.getRootQueue(), into);
      return;
    }
    long clusterMb = scheduler.getClusterResource().getMemorySize();
    for (FSQueue queue : ((FairScheduler) scheduler).getQueueManager().getQueues()) {
      into.putObject(queue.getName())
          .put("steadyFairShareMb", queue.getSteadyFairShare().getMemorySize())
          .put("maximumMb", Math.min(queue.getMaxShare().getMemorySize(), clusterMb));
    }
  }

  static String pathOf(ResourceScheduler scheduler, ApplicationAttemptId attempt) {
    return scheduler instanceof CapacityScheduler capacity
        ? capacity.getApplicationAttempt(attempt).getCSLeafQueue().getQueuePath()
        : ((FairScheduler) scheduler).getSchedulerApp(attempt).getQueue().getName();
  }

  private static void describe(CSQueue queue, ObjectNode into) throws ReflectiveOperationException {
    ObjectNode figures = into.putObject(queue.getQueuePath())
        .put("guaranteedMb", queue.getEffectiveCapacity("").getMemorySize())
        .put("maximumMb", queue.getEffectiveMaxCapacity("").getMemorySize());
    if (queue.getChildQueues() == null) {
      figures.put("amLimitMb", memoryOf(queue, "getAMResourceLimit"));
      figures.put("userAmLimitMb", memoryOf(queue, "getUserAMResourceLimit"));
      return;
    }
    for (CSQueue child : queue.getChildQueues()) {
      describe(child, into);
    }
  }

  /** By reflection, because the class of a leaf is LeafQueue in 3.3 and AbstractLeafQueue since. */
  private static long memoryOf(CSQueue leaf, String getter) throws ReflectiveOperationException {
    return ((Resource) leaf.getClass().getMethod(getter).invoke(leaf)).getMemorySize();
  }
}
