import { RELAYED_SIGNALS } from './signal-names.js';

/** A Node child that calls `process.exit()` drops what its pipe has no room for. This is Linux's usual limit. */
const PIPE_BYTES = 1024 * 1024;
const F_SETPIPE_SZ = 1031;
const F_SETFL = 4;
const WNOHANG = 1;

/** Linux: real pipes, because `> /dev/stderr` fails on a socket there. spill opens them through /proc. */
const MAKE_PIPES = `
  $me = readlink "/proc/self" or exit;
  for (0 .. $outputs - 1) {
    pipe($read[$_], $write[$_]) or exit;
    fcntl($write[$_], ${F_SETPIPE_SZ}, ${PIPE_BYTES}) or $size = "small";
    $paths .= " /proc/$me/fd/" . fileno $read[$_];
  }`;

/** Elsewhere: the sockets that Node gave. A FIFO on macOS holds 8 KB, and kqueue does not report its end. */
const ENLARGE_SOCKETS = `
  require Socket;
  @write = (*STDOUT, *STDERR)[0 .. $outputs - 1];
  @option = (Socket::SOL_SOCKET(), Socket::SO_SNDBUF());
  for (@write) {
    # macOS refuses a size above its limit, where others round it down.
    for $bytes (${4 * PIPE_BYTES}, ${PIPE_BYTES}) { setsockopt($_, $option[0], $option[1], pack "i", $bytes) and last }
    unpack("i", getsockopt($_, $option[0], $option[1])) >= ${PIPE_BYTES} or $size = "small";
  }`;

/**
 * The keeper's program. It talks to spill over one socket:
 *
 *     keeper  ready roomy /proc/812/fd/4     the outputs' size, and where to open them
 *     spill   57\n2\0echo\0hi\0HOME=/root…   a length, the number of words, the words and the variables
 *     keeper  started 813                    or `failed 2`, with the errno
 *     keeper  signal INT                     for each one that reaches it
 *     keeper  ended 256                      the status from wait(2)
 */
export function keeperScript(makesPipes: boolean): string {
  return String.raw`
  ($fd, $outputs, $owns_group, $ignores_hangup) = @ARGV;
  open SPILL, "+<&=$fd" or exit;
  sub report { syswrite SPILL, "@_\n" }
  $size = "roomy";
  ${makesPipes ? MAKE_PIPES : ENLARGE_SOCKETS}
  report "ready $size$paths";
  $length = <SPILL> or exit;
  read(SPILL, $request, $length) == $length or exit;
  ($count, @variables) = split /\0/, $request, -1;
  @words = splice @variables, 0, $count;
  close $_ for @read;

  # With "spill" in its name, "pkill -f spill" would look like a signal to the whole group.
  $0 = "output keeper";
  @signals = grep { exists $SIG{$_} } qw(${RELAYED_SIGNALS.map((name) => name.slice(3)).join(' ')});
  $SIG{$_} = sub { report "signal $_[0]" } for @signals;
  $SIG{CHLD} = $SIG{PIPE} = sub {};
  $SIG{HUP} = "IGNORE" if $ignores_hangup;

  # This pipe closes when exec succeeds.
  pipe EXEC_READ, EXEC_WRITE;
  defined($pid = fork) or report("failed", 0 + $!), exit;
  if (!$pid) {
    ref $SIG{$_} and $SIG{$_} = "DEFAULT" for @signals;
    close SPILL;
    setpgrp if $owns_group;
    if (@write) {
      open STDOUT, ">&", $write[0] if fileno($write[0]) != 1;
      open STDERR, ">&", $write[-1] if fileno($write[-1]) != 2;
    }
    %ENV = map { split /=/, $_, 2 } @variables;
    exec { $words[0] } @words;
    syswrite EXEC_WRITE, 0 + $!;
    exit;
  }
  close EXEC_WRITE;
  if ($errno = <EXEC_READ>) { wait; report "failed $errno"; exit }
  report "started $pid";

  vec($socket, $fd, 1) = 1;
  until (waitpid $pid, ${WNOHANG}) {
    # A Node child makes the shared pipe non-blocking: it then drops output at exit, and its siblings get EAGAIN.
    fcntl $_, ${F_SETFL}, 0 for @write;
    select($closed = $socket, undef, undef, time - $^T < 60 ? 0.001 : 0.02) > 0 or next;
    # spill was killed, and without spill that signal would have killed the command.
    kill "KILL", $owns_group ? -$pid : $pid;
    exit;
  }
  $status = $?;
  close $_ for @write;
  report "ended $status";`;
}
