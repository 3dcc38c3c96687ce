#![no_main]

libfuzzer_sys::fuzz_target!(|log: &[u8]| agentgem_fuzz::read(transcript::Agent::Opencode, log));
