#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
#
# Usage: set-priority.pl DRIVER [PRIORITY]
# Have the kernel build a driver from its templates, or change its priority. xfrm takes only
# algorithm names, so this is the one way to choose the driver of an SA.

use strict;
use warnings;

my ($AF_NETLINK, $SOCK_RAW, $NETLINK_CRYPTO) = (16, 3, 21);
my ($NEWALG, $UPDATEALG, $REQUEST_AND_ACK, $PRIORITY_VAL) = (0x10, 0x12, 5, 1);
my ($driver, $priority) = @ARGV;

# This is a struct crypto_user_alg, and then perhaps an attribute.
my $body = pack 'x64 Z64 x80', $driver;
$body .= pack 'SSL', 8, $PRIORITY_VAL, $priority if defined $priority;
my $header = pack 'LSS x8', 16 + length $body, defined $priority ? $UPDATEALG : $NEWALG, $REQUEST_AND_ACK;

socket(my $netlink, $AF_NETLINK, $SOCK_RAW, $NETLINK_CRYPTO) or die "no crypto_user in this kernel: $!\n";
send($netlink, $header . $body, 0) or die "send: $!\n";
defined recv($netlink, my $reply, 4096, 0) or die "recv: $!\n";
local $! = -unpack 'x16 l', $reply;
die "$driver: $!\n" if $! && !$!{EEXIST};
