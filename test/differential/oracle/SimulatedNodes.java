import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** NodeManagers that register and send heartbeats, and run nothing. */
final class SimulatedNodes {
  private static final int QUIET_ROUNDS = 4;

  private final SteppedResourceManager rm;
  private final List<RMNode> nodes = new ArrayList<>();
  private final List<Integer> groupStarts = new ArrayList<>();
  private int lendableNodes;

  SimulatedNodes(SteppedResourceManager rm, JsonNode groups) throws Exception {
    this.rm = rm;
    boolean labelsEnabled = YarnConfiguration.areNodeLabelsEnabled(rm.getConfig());
    int serial = 0;
    for (JsonNode group : groups) {
      groupStarts.add(nodes.size());
      String label = labelsEnabled ? group.path("label").asText("") : "";
      RMNodeLabelsManager labels = rm.getRMContext().getNodeLabelManager();
      if (!label.isEmpty() && !labels.containsNodeLabel(label)) {
        labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(label, group.path("exclusive").asBoolean(true))));
      }
      for (int i = 0; i < group.get("count").asInt(); i++, serial++) {
        // Literal addresses need no name lookup. Nothing connects to them.
        NodeId id = NodeId.newInstance("127.1." + serial / 250 + "." + (serial % 250 + 1), 8041);
        if (!label.isEmpty()) {
          labels.replaceLabelsOnNode(Map.of(id, Set.of(label)));
          lendableNodes += labels.isExclusiveNodeLabel(label) ? 0 : 1;
        }
        register(id, Resource.newInstance(group.get("memoryMb").asLong(), group.get("vcores").asInt()));
      }
    }
    updateFairShares();
  }

  /** Sends rounds of heartbeats, each beginning with the given group, until the scheduler grants nothing more. */
  void heartbeatUntilQuiet(int firstGroup) {
    List<RMNode> order = new ArrayList<>(nodes);
    Collections.rotate(order, groupStarts.isEmpty() ? 0 : -groupStarts.get(firstGroup));
    // A node with a non-exclusive label is lent only after as many missed turns as the cluster has nodes.
    int patience = QUIET_ROUNDS + (lendableNodes == 0 ? 0 : nodes.size() / lendableNodes);
    for (int quiet = 0; quiet < patience; ) {
      long before = granted();
      updateFairShares();
      for (RMNode node : order) {
        rm.getResourceScheduler().handle(new NodeUpdateSchedulerEvent(node));
        rm.drain();
      }
      quiet = granted() == before ? quiet + 1 : 0;
    }
  }

  private long granted() {
    return nodes.stream()
        .mapToInt(n -> rm.getResourceScheduler().getNodeReport(n.getNodeID()).getNumContainers())
        .sum();
  }

  private void register(NodeId id, Resource size) throws Exception {
    RegisterNodeManagerRequest request =
        RegisterNodeManagerRequest.newInstance(id, 8042, size, YarnVersionInfo.getVersion(), null, null);
    request.setNodeStatus(NodeStatus.newInstance(
        id, 0, List.of(), List.of(), NodeHealthStatus.newInstance(true, "", 0), null, null, null));
    rm.getResourceTrackerService().registerNodeManager(request);
    rm.drain();
    RMNode node = rm.getRMContext().getRMNodes().get(id);
    if (node != null) { // null: told to shut down
      nodes.add(node);
    }
  }

  /** What the Fair Scheduler's own thread does twice a second. */
  private void updateFairShares() {
    if (rm.getResourceScheduler() instanceof FairScheduler fair) {
      fair.update();
    }
  }
}
