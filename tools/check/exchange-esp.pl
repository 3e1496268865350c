#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
#
# Usage: exchange-esp.pl HEX-PACKET
# For trials.sh, in its namespace. Give the kernel the known ESP packet, and expect its text.
# The kernel chooses its own IVs, so a packet that it sends has no known answer. That one must
# come back through the decryption that has just been proved.

use strict;
use warnings;
use Socket;

my ($esp_protocol, $port) = (50, 6000);
my $address = pack_sockaddr_in($port, INADDR_LOOPBACK);

# The next datagram at a socket. If none comes, the trial ends with the complaint.
sub receive {
	my ($socket, $complaint) = @_;

	local $SIG{ALRM} = sub { die "$complaint\n" };
	alarm 5;
	defined recv($socket, my $datagram, 2048, 0) or die "$complaint: $!\n";
	alarm 0;
	return $datagram;
}

socket(my $udp, AF_INET, SOCK_DGRAM, 0) or die "socket: $!\n";
bind($udp, $address) or die "bind: $!\n";
# This socket also gets a copy of every ESP packet.
socket(my $esp, AF_INET, SOCK_RAW, $esp_protocol) or die "socket: $!\n";

send($esp, pack('H*', $ARGV[0]), 0, $address) or die "send: $!\n";
receive($udp, 'the kernel dropped the known packet') eq '6' x 54
	or die "the known packet was decrypted wrongly\n";
receive($esp, 'the known packet was not seen');

my $text = '6' x 1400;
send($udp, $text, 0, $address) or die "send: $!\n";
index(receive($esp, 'the kernel sent no ESP packet'), '6' x 16) < 0
	or die "the kernel sent its text in the clear\n";
receive($udp, 'the kernel dropped its own packet') eq $text
	or die "the kernel's own packet was decrypted wrongly\n";
