"""Does what ring.F90 does."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
outgoing = array("i", [world.rank] * 5)
incoming = array("i", [0] * 8)
for _ in range(10):
    request = world.Irecv(incoming)
    world.Send(outgoing, (world.rank + 1) % world.size)
    request.Wait()
MPI.Pcontrol(0)
world.Barrier()
MPI.Pcontrol(1)
total = incoming[:1]
world.Allreduce(MPI.IN_PLACE, total)
if world.rank == 0:
    print(total[0])
