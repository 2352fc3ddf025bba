#!/usr/bin/env bash
# Runs lockstep with these arguments on four ranks in two network namespaces, which talk over TCP alone. It needs root,
# iproute2 and Open MPI. LOCKSTEP names the program.
set -euo pipefail

spaces=(lockstep-$$-a lockstep-$$-b)
folder=$(mktemp -d)
trap 'ip netns delete "${spaces[0]}"; ip netns delete "${spaces[1]}"; rm -r "$folder"' EXIT
for space in "${spaces[@]}"; do ip netns add "$space"; done
ip link add wire netns "${spaces[0]}" type veth peer name wire netns "${spaces[1]}"
for side in 0 1; do
  ip -n "${spaces[side]}" address add "192.0.2.$((side + 1))/24" dev wire
  ip -n "${spaces[side]}" link set wire up
  ip -n "${spaces[side]}" link set lo up
done

# In place of ssh. Its own host name makes the second namespace a node of its own.
cat >"$folder/enter" <<END
#!/bin/sh
shift
exec ip netns exec ${spaces[1]} unshare --uts sh -c "hostname second; \$*"
END
chmod +x "$folder/enter"

ip netns exec "${spaces[0]}" mpirun --allow-run-as-root --bind-to none --host 192.0.2.1:2,192.0.2.2:2 -n 4 \
  --mca plm_rsh_agent "$folder/enter" --mca pml ob1 --mca btl tcp,self "$LOCKSTEP" "$@"
echo "Bytes over the wire: $(ip netns exec "${spaces[1]}" cat /sys/class/net/wire/statistics/rx_bytes)"
