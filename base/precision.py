def fastest_cpu_dtype() -> str:
    """Without instructions for it, bfloat16 is emulated and is several times slower."""
    import torch

    features = torch.cpu.get_capabilities()
    return "bfloat16" if features.get("avx512_bf16") or features.get("amx_bf16") else "float32"
