"""A reply in the APIs that the clients speak: Anthropic's Messages, OpenAI's Responses and Google's generateContent."""

import json

from script import Json, Reply

OUTPUT_TOKENS = 20
OVERFLOW: Json = {
    "type": "error",
    "error": {"type": "invalid_request_error", "message": "prompt is too long for the model"},
}


def anthropic_message(reply: Reply, number: int, model: str, tokens: int) -> Json:
    content: list[Json] = [{"type": "text", "text": reply.text}]
    if call := reply.call:
        content.append({"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": call.arguments})
    return {
        "type": "message",
        "id": f"msg_{number}",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if call else "end_turn",
        "usage": {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS},
    }


def anthropic_events(message: Json) -> list[Json]:
    events: list[Json] = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events.append({"type": "content_block_start", "index": index, "content_block": empty})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    events.append(
        {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    )
    return [*events, {"type": "message_stop"}]


def openai_events(reply: Reply, number: int, tokens: int) -> list[Json]:
    words = [{"type": "output_text", "text": reply.text}]
    items: list[Json] = [{"type": "message", "id": f"msg_{number}", "role": "assistant", "content": words}]
    if call := reply.call:
        arguments = json.dumps(call.arguments)
        items.append({"type": "function_call", "call_id": f"call_{number}", "name": call.tool, "arguments": arguments})
    usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def gemini_answer(reply: Reply, tokens: int) -> Json:
    parts: list[Json] = [{"text": reply.text}]
    if call := reply.call:
        parts.append({"functionCall": {"name": call.tool, "args": call.arguments}})
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": OUTPUT_TOKENS},
    }
